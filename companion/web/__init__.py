"""The HTTP interface: the Flask app, authorization, schemas, routes and static files."""
