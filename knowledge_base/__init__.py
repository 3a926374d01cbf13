"""The company knowledge base: Markdown articles with front matter, and their loaders."""
