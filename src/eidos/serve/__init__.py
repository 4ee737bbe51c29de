"""The fleet over HTTP, MCP and pages. `eidos serve` and `eidos mcp` are the ways in."""
