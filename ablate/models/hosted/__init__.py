"""Models behind the Chat Completions API: OpenAI, and the servers that copy it."""
