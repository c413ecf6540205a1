project('sparkreel', 'c', version: '0.7.0', meson_version: '>=0.61',
        default_options: ['c_std=c11', 'warning_level=2', 'optimization=3', 'debug=true'])

cc = meson.get_compiler('c')

# Fused multiply-adds would make particle state depend on the CPU. The other two flags change no
# value; they let loops with sqrtf or a condition be vectorised.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math', '-D_GNU_SOURCE',
                      '-DSR_VERSION="' + meson.project_version() + '"', language: 'c')
# Checkpoints are named by it.
add_project_link_arguments('-Wl,--build-id', language: 'c')
strict_warnings = cc.get_supported_arguments(
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef', '-Wvla', '-Wwrite-strings',
  '-Wimplicit-fallthrough', '-Wfloat-conversion', '-Wpointer-arith', '-Wno-missing-field-initializers',
  # For clang. Kernels join conditions with & to avoid branches, and one that is not vectorised is only slower.
  '-Wno-bitwise-instead-of-logical', '-Wno-pass-failed')

sources = []
libraries = [cc.find_library('m'), cc.find_library('dl', required: false), dependency('threads')]
cli_sources = []
foreach folder : ['base', 'asset', 'value', 'scene', 'import', 'sim', 'draw', 'sound', 'media', 'load', 'render', 'check', 'embed', 'edit', 'cli']
  subdir('src' / folder)
endforeach

includes = include_directories('src')
core = static_library('sparkreel', sources, include_directories: includes, dependencies: libraries,
                      c_args: strict_warnings, gnu_symbol_visibility: 'hidden')
sparkreel_dep = declare_dependency(link_with: core, include_directories: includes, dependencies: libraries)
sparkreel = executable('sparkreel', cli_sources, dependencies: sparkreel_dep, c_args: strict_warnings, install: true)

# The linker takes from the archive only what the library's own sources reach: no sink, and so no libavutil.
# Its version is that of its interface, whose first number rises when an older program would break.
library = shared_library('sparkreel', library_sources, dependencies: sparkreel_dep, c_args: strict_warnings,
                         link_args: '-Wl,--version-script=' + exports, link_depends: exports,
                         version: '1.0.0', install: true)
install_headers('src/sparkreel.h')
import('pkgconfig').generate(library, description: 'Simulates and renders particle effects')

subdir('man')
subdir('tests')
