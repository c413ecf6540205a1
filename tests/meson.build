subdir('fuzz')

# The tests build these against the installed library. They are listed so that clang-tidy knows their flags.
foreach name, source : {'simulate': '../src/examples/simulate.c', 'render': '../src/examples/render.c',
                        'host': 'embed/host.c', 'starved': 'embed/starved.c'}
  executable(name, source, include_directories: includes, link_with: library, dependencies: libraries,
             c_args: strict_warnings, build_by_default: false)
endforeach

criterion = dependency('criterion', required: false)
if criterion.found()
  unit_sources = [fuzz_targets, files('unit/regressions.c')]
  foreach folder : ['base', 'asset', 'value', 'scene', 'import', 'sim', 'draw', 'media']
    subdir('unit' / folder)
  endforeach
  executable('unit-tests', unit_sources, dependencies: [sparkreel_dep, criterion], build_by_default: false,
             include_directories: include_directories('unit', 'fuzz'),
             c_args: ['-Wno-missing-field-initializers', '-DSR_SOURCE_ROOT="' + meson.project_source_root() + '"'])
endif
