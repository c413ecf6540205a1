#include "value/memo.h"

#include "value/program.h"

int sr_memos_find(const sr_memos *memos, uint64_t identity)
{
    int index = memos->count - 1;
    while (index >= 0 && memos->each[index].identity != identity)
        index--;
    return index;
}

void sr_memos_add(sr_memos *memos, const sr_value *value)
{
    const sr_memos *wanted = value->program ? value->program->memos : NULL;
    const int before = memos->count;
    for (int i = 0; wanted && i < wanted->count; i++) {
        if (sr_memos_find(memos, wanted->each[i].identity) >= 0)
            continue;
        if (memos->count == SR_MAX_MEMOS) {
            memos->count = before;
            return;
        }
        memos->each[memos->count++] = wanted->each[i];
    }
}

void sr_memos_compute(const sr_memos *memos, const sr_block *block, sr_lanes *columns)
{
    for (int i = 0; i < memos->count; i++)
        sr_eval(&(sr_value){1, memos->each[i].program}, block, columns + i);
}
