"""Turns timeline.h, on standard input, into the same declarations for C#, on standard output."""

import re
import sys

NUMBERS: dict[str, str] = {
    "char": "byte",
    "uint8_t": "byte",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "TlBool": "uint",
    "TlTime": "long",
}
COMMENT = r"((?:^ *//.*\n)*)"

HEAD = """\
// `hosts/c/generate` writes this file from timeline.h. Do not edit it.

using System;
using System.Runtime.InteropServices;

namespace TimelineEngine
{"""

NATIVE = """\
/// <summary>The C library's functions, as they are.</summary>
public static unsafe class Native
{
#if (UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
    const string Library = "__Internal";
#else
    const string Library = "timeline_c";
#endif
"""


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def declaration(text: str) -> tuple[str, str]:
    """The C# type and the name in a C declaration, such as `const char *const *parts`."""
    kind, name = [word for word in re.findall(r"\w+", text) if word not in ("const", "struct", "enum")]
    return NUMBERS.get(kind, kind) + "*" * text.count("*"), name


def parameters(text: str) -> str:
    listed = [] if text == "void" else map(declaration, text.split(","))
    return ", ".join(f"{kind} {name}" for kind, name in listed)


def summary(comment: str, indent: str = "") -> list[str]:
    text = " ".join(comment.replace("//", " ").split())
    text = text.replace("&", "&amp;").replace("<", "&lt;")
    return [f"{indent}/// <summary>{text}</summary>"] if text else []


def enums(header: str) -> list[str]:
    lines: list[str] = []
    for comment, name, body in re.findall(COMMENT + r"^enum (\w+)\n[^{]*\{\n([^}]*)\}", header, re.M):
        lines += summary(comment) + [f"public enum {name} : uint", "{"]
        for comment, variant, number in re.findall(COMMENT + r"^ +(\w+) = (\d+),", body, re.M):
            lines += summary(comment, "    ") + [f"    {pascal(variant).removeprefix(name)} = {number},"]
        lines += ["}", ""]
    return lines


def structs(header: str) -> list[str]:
    lines: list[str] = []
    for comment, name, body in re.findall(COMMENT + r"^typedef struct (\w+) \{\n([^}]*)\}", header, re.M):
        lines += summary(comment) + [f"public unsafe partial struct {name}", "{"]
        for comment, text, length in re.findall(COMMENT + r"^ +(\w[^;\[]*)(\[\d+\])?;", body, re.M):
            kind, field = declaration(text)
            fixed = "fixed " if length else ""
            lines += summary(comment, "    ") + [f"    public {fixed}{kind} {pascal(field)}{length};"]
        lines += ["}", ""]
    return lines


def callbacks(header: str) -> list[str]:
    lines: list[str] = []
    for comment, name, listed in re.findall(COMMENT + r"^typedef void \(\*(\w+)\)\(([^)]*)\);", header, re.M):
        lines += summary(comment) + ["[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"]
        lines += [f"public unsafe delegate void {name}({parameters(listed)});", ""]
    return lines


def functions(header: str) -> list[str]:
    lines = NATIVE.split("\n")
    for comment, name, value in re.findall(COMMENT + r"^#define TL_(\w+) (.+)$", header, re.M):
        kind = "int" if re.fullmatch(r"-?\d+", value) else "long"
        value = re.sub(r"TL_(\w+)", lambda found: pascal(found[1]), value.replace("(TlTime)", ""))
        lines += summary(comment, "    ") + [f"    public const {kind} {pascal(name)} = {value};", ""]
    for text, listed in re.findall(r"^(\w[\w *]*\btl_\w+)\(([^)]*)\);", header, re.M):
        kind, name = declaration(text)
        lines += ["    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"]
        lines += [f"    public static extern {kind} {name}({parameters(listed)});", ""]
    return lines[:-1] + ["}"]


def main() -> None:
    header = sys.stdin.read()
    print(HEAD)
    for line in enums(header) + structs(header) + callbacks(header) + functions(header):
        print(f"    {line}" if line and not line.startswith("#") else line)
    print("}")


if __name__ == "__main__":
    main()
