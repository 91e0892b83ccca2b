x, n, name = 3.14159, 42, "loss"
print(f"{x:.2f}|{x:8.3f}|{x:<8.1f}|{x:^9.2f}|{x:+.1e}|{x:g}|{x:.3}|{x:08.2f}|{-x:08.2f}|{x:.1%}")
print(f"{n:5d}|{n:<5}|{n:05}|{n:x}|{n:b}|{n:+d}|{n:.1f}|{1234567:,}|{1234567.891:,.2f}|{n:*>6}|{n: d}")
print(f"{name:>6}|{name:6}|{name!r}|{name:.2}|{{}}|{n=}|{x = :.1f}|{x:{n // 6}.{1 + 1}f}|{[n, name]}")
print(f"{0.125:.2f} {0.375:.2f} {2.5:.0f} {1e22:.1f} {999.96:.1f} {9.995e-5:.2e} {-0.001:.1f} {0.0:e}")
print(f"{100000.0:g} {1e6:g} {0.0001:g} {0.00001:g} {100.0:.3} {10.0:.3} {0.0:g} {1e100:.3G} {float('inf'):6.2f}")
print(f"{True} {True:d} {None} {'a' if n else 'b'} { {1: 2}[1] } {n!s:>4} {n != 2}")
print("%d|%5.2f|%-4s|%r|%e|%03d|%+d|100%%|%s" % (3.9, x, "a", "a", x, 7, 7, [1]), "%s" % 1.0)
print("{} {:.1f} {{}}".format(n, x), "{1} {0} {k:>3}".format("a", "b", k=5), format(x, ".3f"))
print("a" "b", 'it\'s', "tab\there", r"raw\n", "\u00e9\x41", repr("it's"), repr('a\n"b"'), "# 1. not a comment")
print("""two
lines""", "-" * 5, 2 * "ab", ", ".join(["a", "b"]), "a,b".split(","), " a  b ".split(), len("损失"))
print("abc"[::-1], "abc"[-1], "b" in "abc", "Ab".upper(), " a ".strip(), "a".ljust(3) + "|", "aXa".replace("a", "b"))
print(1, 2, sep="-", end="")
print(" same line")
print()
损失 = 0.5
print(f"损失 = {损失:.3f}", str(), str(None), [1.0, "a", None, (1,), {"k": ()}])
print("ab".replace("", "-"), "".replace("", "-"), "a😀".replace("", "-"))
