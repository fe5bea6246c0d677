def upload(name, content):
    return {"files": {"file": (name, content.encode() if isinstance(content, str) else content)}}
