sources += custom_target('report-page', input: ['report.html', 'report.css', 'report.js'], output: 'report_page.c',
                         command: [find_program(meson.project_source_root() / 'tools/embed-page'), '@INPUT@', '@OUTPUT@'])
