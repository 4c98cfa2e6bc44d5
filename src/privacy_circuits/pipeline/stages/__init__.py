"""One module for each file of rules/, and in it one `Stage` for each rule."""
