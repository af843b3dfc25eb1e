// Opens a stored hierarchy and lists the regions of its recommended cut.
#include <iostream>
#include <leffort/archive.hpp>
#include <leffort/polygons.hpp>
#include <leffort/regions.hpp>

int main(int count, char** arguments) try {
    if (count != 2) throw std::invalid_argument("usage: describe TREE.leffort");
    const leffort::Labels labels = leffort::load(arguments[1]).cut();
    const std::vector<leffort::Region> regions = leffort::measure_regions(labels.view());
    std::cout << "label area holes\n";
    for (const leffort::Polygon& polygon : leffort::polygons(labels.view())) {
        std::cout << polygon.label << ' ' << regions[polygon.label - 1].area << ' '
                  << polygon.rings.size() - 1 << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
