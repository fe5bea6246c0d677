"""The pages for reviewing drafts, which teachers and admins may open too."""
