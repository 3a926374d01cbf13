"""An episode under way, in any interface: its verdict, reward, ending and snapshots."""
