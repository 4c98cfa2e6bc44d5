"""Query circuits, which explain one prompt, and the SAE features on their nodes."""
