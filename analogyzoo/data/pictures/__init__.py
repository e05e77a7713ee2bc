"""Reads a puzzle from pictures as people have them: one page, or a folder of panels."""
