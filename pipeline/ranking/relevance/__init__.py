"""The relevance classifier: does a reply belong with these profiles and turns? It needs torch."""
