"""The generator of `bipersona`: each reply is a branch, written under a predicted presence."""
