import sys
from pathlib import Path

# Also imported by name in the workers of a run.
sys.path.append(str(Path(__file__).parent))
