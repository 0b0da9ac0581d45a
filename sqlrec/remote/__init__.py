"""Any other database, through SQLAlchemy: tables are copied in from it, and answers out to it."""
