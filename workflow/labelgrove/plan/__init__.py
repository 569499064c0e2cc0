"""Plans, which say which labels each unit has: blocks of labels, random labelsets, or a tree."""
