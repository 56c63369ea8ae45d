"""The weight of each rival meaning, given all that the teacher has said."""
