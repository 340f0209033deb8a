"""One blueprint for each feature. A route parses, calls a service and serializes."""
