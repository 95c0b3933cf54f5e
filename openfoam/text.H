// SPDX-License-Identifier: GPL-3.0-or-later

#ifndef exp4_text_H
#define exp4_text_H

#include <cstdio>
#include <cstdlib>
#include <string>

namespace Foam::exp4
{

// A number with digits enough to be read back as the same double.
inline std::string exact(const double value)
{
    char text[32];
    for (const int digits : {15, 17})
    {
        std::snprintf(text, sizeof text, "%.*g", digits, value);
        if (std::strtod(text, nullptr) == value)
        {
            break;
        }
    }
    return text;
}

// Puts text between two marks, with an escape for each mark within it.
inline std::string quoted(const std::string& text, const char mark, const std::string& escape)
{
    std::string result(1, mark);
    for (const char c : text)
    {
        result += c == mark ? escape : std::string(1, c);
    }
    return result + mark;
}

inline std::string shellWord(const std::string& text) { return quoted(text, '\'', "'\\''"); }
inline std::string csvField(const std::string& text) { return quoted(text, '"', "\"\""); }

}

#endif
