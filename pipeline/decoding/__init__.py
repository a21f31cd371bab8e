"""From a trained generator to candidate replies."""
