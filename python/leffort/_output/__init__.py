"""What a cut or a hierarchy becomes: pictures, polygons, tables and the explorer."""
