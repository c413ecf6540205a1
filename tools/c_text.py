"""What the tools that embed files in the program share."""

BYTES_A_LINE = 32


def c_string(data: bytes) -> str:
    lines = (data[start : start + BYTES_A_LINE] for start in range(0, len(data) or 1, BYTES_A_LINE))
    return "\n".join('"' + "".join(f"\\{byte:03o}" for byte in line) + '"' for line in lines)
