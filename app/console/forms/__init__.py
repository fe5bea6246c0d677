"""What protects every form, so that a view needs no code for it. See docs/console.md."""
