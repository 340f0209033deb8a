"""The domain model and game rules. This package has no OpenCV, Flask, SQL or request parsing."""
