// The layout is described in docs/file-format.md.
#include "leffort/archive.hpp"

#include <cerrno>
#include <fstream>
#include <random>

#include "support/checks.hpp"
#include "support/fast_math.hpp"
#include "support/runs.hpp"
#include "tree/appearance.hpp"
#include "tree/archive_checksum.hpp"
#include "tree/validate.hpp"

namespace leffort {
namespace {

constexpr std::string_view magic{"LEFFORT\0", 8};
constexpr std::uint32_t version = 2;
constexpr std::size_t header_size = 20;  // The magic, the version and the file's length.
constexpr std::size_t checksum_size = 4;

void put_fixed(std::string& bytes, std::uint64_t value, int size) {
    for (int byte = 0; byte < size; ++byte) bytes += static_cast<char>(value >> 8 * byte);
}

void put_number(std::string& bytes, std::uint32_t value) {
    for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
    bytes += static_cast<char>(value);
}

/// Small changes of either sign take one byte.
void put_change(std::string& bytes, std::int32_t from, std::int32_t to) {
    const std::uint32_t change = static_cast<std::uint32_t>(to) - static_cast<std::uint32_t>(from);
    put_number(bytes, change << 1U ^ (0U - (change >> 31U)));
}

class Reader {
public:
    explicit Reader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] std::size_t left() const { return rest_.size(); }

    std::uint64_t fixed(int size) {
        std::uint64_t value = 0;
        for (int byte = 0; byte < size; ++byte) value |= next() << 8 * byte;
        return value;
    }
    std::uint32_t number() {
        std::uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            const std::uint64_t byte = next();
            value |= (byte & 0x7fU) << shift;
            require_valid(shift <= 28 && value >> 32U == 0, "a number is too long");
            if (byte < 0x80) return static_cast<std::uint32_t>(value);
        }
    }
    std::int32_t changed(std::int32_t from) {
        const std::uint32_t folded = number();
        return static_cast<std::int32_t>(static_cast<std::uint32_t>(from) +
                                         (folded >> 1U ^ (0U - (folded & 1U))));
    }
    std::string_view take(std::size_t size) {
        require_valid(size <= left(), "it ends early");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }
    /// How many records follow, each of at least `size` bytes.
    std::size_t count(std::size_t size) {
        const std::size_t records = number();
        require_valid(records <= left() / size, "it claims more than it holds");
        return records;
    }

private:
    std::uint64_t next() {
        require_valid(!rest_.empty(), "it ends early");
        const auto byte = static_cast<std::uint8_t>(rest_.front());
        rest_.remove_prefix(1);
        return byte;
    }

    std::string_view rest_;
};

std::string_view checked_body(std::string_view bytes) {
    if (bytes.substr(0, magic.size()) != magic.substr(0, bytes.size())) {
        refuse("not a .leffort file");
    }
    if (bytes.size() < header_size + checksum_size) refuse("the file is truncated; copy it again");
    Reader header(bytes.substr(magic.size()));
    if (const std::uint64_t found = header.fixed(4); found > version) {
        refuse("the file has the newer format version ", found, ", and this leffort reads up to ",
               version, "; upgrade leffort");
    }
    const std::uint64_t length = header.fixed(8);
    if (bytes.size() < length) {
        refuse("the file is truncated to ", bytes.size(), " of ", length, " bytes; copy it again");
    }
    const std::string_view summed = bytes.substr(0, bytes.size() - checksum_size);
    if (bytes.size() != length ||
        Reader(bytes.substr(summed.size())).fixed(checksum_size) != crc32(summed)) {
        refuse("the file fails its checksum, so it was altered or damaged; copy it again");
    }
    return summed.substr(header_size);
}

RunImage read_atoms(Reader& body) {
    const std::uint32_t width = body.number(), height = body.number();
    check_size(width, height);
    RunImage atoms{static_cast<int>(width), static_cast<int>(height), 0,
                   std::vector<Run>(body.count(2))};
    Run previous{0, 0};
    for (Run& run : atoms.runs) {
        const std::uint32_t length = body.number();
        require_valid(
            length >= 1 && length <= width - previous.end % width && previous.end < width * height,
            "a run leaves its row");
        previous = run = {previous.end + length, body.changed(previous.label)};
        atoms.label_count = std::max(atoms.label_count, run.label);
    }
    require_valid(previous.end == width * height, "the runs do not fill the image");
    return atoms;
}

std::vector<Merge> read_merges(Reader& body) {
    std::vector<Merge> merges(body.count(4));
    Merge previous{};
    for (Merge& merge : merges) {
        merge.first_atom = body.changed(previous.first_atom);
        merge.second_atom = body.changed(merge.first_atom);
        merge.cost = bit_cast<float>(body.changed(bit_cast<std::int32_t>(previous.cost)));
        merge.level = bit_cast<float>(body.changed(bit_cast<std::int32_t>(previous.level)));
        previous = merge;
    }
    return merges;
}

void put_appearance(std::string& bytes, const Appearance& appearance) {
    const auto [left, top, right, bottom] = appearance.window;
    for (const int number : {left, top, right, bottom, appearance.width, appearance.height}) {
        put_number(bytes, number);
    }
    for (const Grid<std::uint8_t>& map : appearance.maps) {
        put_number(bytes, static_cast<std::uint32_t>(map.size()));
        bytes.append(map.data(), map.data() + map.size());
    }
}

std::shared_ptr<const Appearance> read_appearance(Reader& body, const RunImage& atoms) {
    const auto number = [&](int least, int most) {
        const std::int64_t value = body.number();
        require_valid(value >= least && value <= most, "its maps do not fit the image");
        return static_cast<int>(value);
    };
    auto appearance = std::make_shared<Appearance>();
    Box& window = appearance->window;
    window.left = number(0, atoms.width - 1);
    window.top = number(0, atoms.height - 1);
    window.right = number(window.left + 1, atoms.width);
    window.bottom = number(window.top + 1, atoms.height);
    appearance->width = number(1, window.width());
    appearance->height = number(1, window.height());
    for (const auto name :
         {Appearance::boundary, Appearance::color, Appearance::embedding, Appearance::support}) {
        const std::string_view values = body.take(body.number());
        if (values.empty() && name >= Appearance::embedding) continue;
        const auto [stride, channels] = Appearance::layers[name];
        const int width = cells_covering(appearance->width, stride),
                  height = cells_covering(appearance->height, stride);
        require_valid(values.size() == std::size_t{1} * width * height * channels,
                      "a map has the wrong size");
        appearance->maps[name] = Grid<std::uint8_t>(width, height, channels);
        std::copy(values.begin(), values.end(), appearance->maps[name].data());
    }
    return appearance;
}

}  // namespace

std::string to_bytes(const Hierarchy& hierarchy) {
    std::string body;
    put_fixed(body, bit_cast<std::uint64_t>(hierarchy.default_level()), 8);
    put_number(body, hierarchy.width());
    put_number(body, hierarchy.height());
    put_number(body, static_cast<std::uint32_t>(hierarchy.atoms().runs.size()));
    Run last_run{0, 0};
    for (const Run& run : hierarchy.atoms().runs) {
        put_number(body, run.end - last_run.end);
        put_change(body, last_run.label, run.label);
        last_run = run;
    }
    put_number(body, static_cast<std::uint32_t>(hierarchy.merges().size()));
    Merge last{};
    for (const Merge& merge : hierarchy.merges()) {
        put_change(body, last.first_atom, merge.first_atom);
        put_change(body, merge.first_atom, merge.second_atom);
        put_change(body, bit_cast<std::int32_t>(last.cost), bit_cast<std::int32_t>(merge.cost));
        put_change(body, bit_cast<std::int32_t>(last.level), bit_cast<std::int32_t>(merge.level));
        last = merge;
    }
    const Appearance* appearance = hierarchy.appearance();
    if (appearance != nullptr) put_appearance(body, *appearance);
    std::string bytes(magic);
    put_fixed(bytes, appearance != nullptr ? version : 1, 4);
    put_fixed(bytes, header_size + body.size() + checksum_size, 8);
    bytes += body;
    put_fixed(bytes, crc32(bytes), checksum_size);
    return bytes;
}

Hierarchy from_bytes(std::string_view bytes) {
    Reader body(checked_body(bytes));
    const auto default_level = bit_cast<double>(body.fixed(8));
    RunImage atoms = read_atoms(body);
    std::vector<Merge> merges = read_merges(body);
    const bool has_appearance = Reader(bytes.substr(magic.size())).fixed(4) >= 2;
    auto appearance = has_appearance ? read_appearance(body, atoms) : nullptr;
    require_valid(body.left() == 0, "bytes follow its end");
    require_valid(default_level >= 0 && default_level <= 1, "the default level is outside 0..1");
    validate(atoms, merges);
    return Hierarchy(std::move(atoms), std::move(merges), default_level)
        .with(std::move(appearance));
}

void save(const Hierarchy& hierarchy, const std::filesystem::path& path) {
    const std::string bytes = to_bytes(hierarchy);
    const auto part =
        path.parent_path() / (".leffort-" + std::to_string(std::random_device()()) + ".part");
    errno = EIO;  // Streams need not set it.
    std::ofstream file(part, std::ios::binary);
    file << bytes;
    file.close();
    std::error_code failure(file ? 0 : errno, std::generic_category());
    if (!failure) std::filesystem::rename(part, path, failure);
    if (!failure) return;
    std::error_code ignored;
    std::filesystem::remove(part, ignored);
    throw std::filesystem::filesystem_error("cannot write", path, failure);
}

Hierarchy load(const std::filesystem::path& path) {
    std::string bytes(std::filesystem::file_size(path), '\0');
    errno = EIO;
    if (!std::ifstream(path, std::ios::binary)
             .read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
        throw std::filesystem::filesystem_error("cannot read", path,
                                                {errno, std::generic_category()});
    }
    return from_bytes(bytes);
}

}  // namespace leffort
