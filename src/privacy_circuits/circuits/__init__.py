"""The edge graph, selection, faithfulness and overlap. Imports no torch."""
