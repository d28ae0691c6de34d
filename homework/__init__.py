"""Problem sets, and the few steps around nbgrader that release and mark them."""
