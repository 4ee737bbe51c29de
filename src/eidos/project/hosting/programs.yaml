# The keys that name a program on any host. Those of one file are under `files` in its host's table.
hooks: hooks.*.* hooks.*.*.hooks.*
servers: mcpServers.* mcpServers.*.* mcp-servers.* mcp_servers.*  # In an agent's file.
code: command bash powershell url httpUrl http_url prompt
switches: if async timeout timeoutSec failClosed
