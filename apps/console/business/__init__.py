"""经营分析: reports that are counted when they are asked for. Each column carries its own definition."""
