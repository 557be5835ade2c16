// A calculator with virtual calls, containers, and exceptions that cross loops and destructors.
#include <algorithm>
#include <cctype>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

using Variables = std::map<char, long>;

struct Node {
    static inline int alive = 0;
    Node() { ++alive; }
    virtual ~Node() { --alive; }
    virtual long value(const Variables &) const = 0;
};
using Tree = std::unique_ptr<Node>;

struct Leaf : Node {
    char sign;
    explicit Leaf(char sign) : sign(sign) {}
    long value(const Variables &variables) const override { return std::isdigit(sign) ? sign - '0' : variables.at(sign); }
};

struct Operation : Node {
    std::function<long(long, long)> apply;
    Tree left, right;
    long value(const Variables &variables) const override { return apply(left->value(variables), right->value(variables)); }
};

static Tree parse(const std::string &postfix) {
    static const std::map<char, std::function<long(long, long)>> operators = {
        {'+', std::plus<>()},
        {'-', std::minus<>()},
        {'*', std::multiplies<>()},
        {'/', [](long a, long b) { return b ? a / b : throw std::domain_error("division by zero"); }},
    };
    std::vector<Tree> stack;
    for (char sign : postfix) {
        if (std::isalnum(sign)) {
            stack.push_back(std::make_unique<Leaf>(sign));
            continue;
        }
        auto operation = std::make_unique<Operation>();
        operation->apply = operators.at(sign);
        for (Tree *side : {&operation->right, &operation->left}) {
            if (stack.empty()) throw std::invalid_argument("too few operands in " + postfix);
            *side = std::move(stack.back());
            stack.pop_back();
        }
        stack.push_back(std::move(operation));
    }
    return std::move(stack.back());
}

int main() {
    for (std::string text : {"xy+x*", "9x*y/", "xy-3x-/", "1+", "xz*", "xy%"}) {
        try {
            Tree tree = parse(text);
            std::vector<long> values;
            for (long x = 0; x < 6; ++x) {
                for (long y = -2; y < 3; ++y) {
                    try {
                        values.push_back(tree->value({{'x', x}, {'y', y}}));
                    } catch (const std::domain_error &) {
                        if (x == y + 3) break;
                    }
                }
            }
            std::sort(values.begin(), values.end());
            for (long value : values) std::cout << value << ' ';
        } catch (const std::logic_error &error) {
            std::cout << error.what();
        }
        std::cout << '(' << Node::alive << " alive)\n";
    }
}
