"""From source files to filtered, split and labelled dialogues."""
