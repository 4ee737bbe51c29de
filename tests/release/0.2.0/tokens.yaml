schema_version: 1
tokens:
  - {token: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, scope: write, tenant: acme}
  - {token: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb}
