"""The figures and the HTML page. Imports no torch."""
