sources += files('bloom.c', 'post.c')
