import { readFileSync } from 'node:fs';
import { box } from './source-support.js';
import { drop, expect, open, settled, test, verdict } from './support.js';
import { write } from './work-support.js';

const example = (name) => readFileSync(new URL(`../../crates/source/kernels/leaky_relu/${name}`, import.meta.url), 'utf8');
const HOST = example('host.cpp').replace('constexpr uint32_t TILE_BYTES = 4096;', '');
const tabs = (page) => page.locator('.file-strip button');

test('a dropped operator leaves its tests out, asks for the folder that it lacks, and takes only what it needs of that', async ({ page }) => {
  write({
    'leaky_relu_custom/op_host/leaky_relu_custom_def.cpp': `#include "op_host/tile_sizes.h"\n${HOST}`,
    'leaky_relu_custom/op_host/leaky_relu_custom_tiling.h': example('leaky_relu_custom_tiling.h'),
    'leaky_relu_custom/op_kernel/leaky_relu_custom.cpp': example('kernel.cpp'),
    'leaky_relu_custom/tests/ut/test_leaky_relu.cpp': 'int main() {}',
    'common/inc/op_host/tile_sizes.h': 'constexpr unsigned TILE_BYTES = 2048;',
    'common/inc/op_host/unrelated.h': '',
    'other/unrelated.h': '',
  });
  await open(page);
  await drop(page, 'leaky_relu_custom');
  await settled(page, 'unsupported');
  await expect(tabs(page)).toHaveCount(3);
  await expect(verdict(page)).toContainText('op_host/tile_sizes.h');
  await expect(page.locator('#source-wanted')).toContainText('common');

  await drop(page, 'other');
  await expect(page.getByText('The open operator includes nothing from')).toBeVisible();
  await drop(page, 'common');
  await expect(box(page, 'tiling.tileLength')).toHaveValue('512');
  await expect(tabs(page).filter({ hasText: 'tile_sizes.h' })).toHaveCount(1);
  await expect(tabs(page).filter({ hasText: 'unrelated.h' })).toHaveCount(0);
  await expect(page.locator('#wanted-folder')).toHaveCount(0);
});
