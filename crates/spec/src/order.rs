//! One stable sort for lists of every type. The standard one is compiled anew for each type and key, at about 2 kB of
//! the page's first load a time.

use alloc::vec::Vec;

pub fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> u128) {
    let order = order_of(&mut items.iter().map(number));
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|(_, position)| unsorted[position].take()));
}

/// Each number with its position, the least first.
fn order_of(numbers: &mut dyn Iterator<Item = u128>) -> Vec<(u128, usize)> {
    let mut order: Vec<_> = numbers.zip(0..).collect();
    order.sort_unstable();
    order
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    #[test]
    fn equal_numbers_keep_their_order() {
        let mut items = vec![(2, 'a'), (1, 'b'), (2, 'c'), (0, 'd'), (1, 'e')];
        super::sort_by_number(&mut items, |item| item.0);
        assert_eq!(items, [(0, 'd'), (1, 'b'), (1, 'e'), (2, 'a'), (2, 'c')]);
    }
}
