"""The workflow families, one to a file. Each lists its variants in `WORKFLOWS`."""
