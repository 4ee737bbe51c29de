from databases import fleet, postgres, store_url  # noqa: F401
