#include "common/base/utf16.hpp"

#include <utf8.h>

#include <iterator>

namespace gsplay {

std::string from_utf16(std::string bytes) {
    const bool big_end_first = bytes.starts_with("\xfe\xff");
    if ((!big_end_first && !bytes.starts_with("\xff\xfe")) || bytes.size() % 2 != 0) return bytes;
    std::u16string units;
    for (std::size_t at = 2; at < bytes.size(); at += 2)
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + (big_end_first ? 0 : 1)]) << 8 |
                                       static_cast<unsigned char>(bytes[at + (big_end_first ? 1 : 0)]));
    try {
        std::string text;
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
        return text;
    } catch (const utf8::exception&) {
        return bytes;
    }
}

}  // namespace gsplay
