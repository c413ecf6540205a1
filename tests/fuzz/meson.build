fuzz_targets = files('targets.c')
# Every build can compile it, which lets clang-tidy see it; only build-fuzz can link it.
executable('fuzzer', 'fuzzer.c', fuzz_targets, dependencies: sparkreel_dep, build_by_default: false,
           c_args: strict_warnings, link_args: '-fsanitize=fuzzer')
