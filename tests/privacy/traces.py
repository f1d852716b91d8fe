def traces(data_dir, *texts):
    """Which files of the data folder hold which of these texts."""
    files = [file for file in data_dir.rglob("*") if file.is_file()]
    return [(file.name, text) for file in files for text in texts if text.encode() in file.read_bytes()]
