"""The suite behind a protocol: MCP for a client that is scored, and OpenEnv for trainers."""
