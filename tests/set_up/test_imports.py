import graphlib

import grimp


def test_no_files_import_each_other_in_a_circle():
    """Late imports, and those for types alone, count too."""
    graph = grimp.build_graph("camgui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)
