"""The stage: the mechanism, its copies, their trails and the marks drawn over them."""
