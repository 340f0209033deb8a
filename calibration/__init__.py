"""Developer tools that build the bundled data and measure the product. Not installed."""
