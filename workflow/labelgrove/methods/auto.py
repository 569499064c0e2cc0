"""x"""

fit = None
