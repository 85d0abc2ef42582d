"""Quick fixes for findings. `all_fixes.py` lists them."""
